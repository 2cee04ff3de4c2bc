233ms 91  org.jocl.CL .. 12
